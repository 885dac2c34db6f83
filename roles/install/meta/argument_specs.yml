---
argument_specs:
  main:
    short_description: Run an OpenShift or OKD installer between preflight and postflight or diagnose
    description:
      - Runs preflight, then the installer as a child process on the controller, then postflight or diagnose.
      - Prints one report and writes C(report.json) and C(installer.log). It takes the variables of those three roles.
      - Check mode runs preflight only. The play needs the linear strategy and one batch.
    author: Shiftready maintainers
    options:
      shiftready_installer_command:
        description: The installer's command, as a list or one line. It is run without a shell, and must not prompt.
        type: raw
        default: []
      shiftready_installer_environment:
        description: Environment variables for the installer, which inherits none that start with C(ANSIBLE_) or C(PYTHON).
        type: dict
        default: {}
      shiftready_logs:
        description: Further logs to read if the installer fails.
        type: raw
        default: []
      shiftready_wait:
        description: Seconds to wait for the cluster to settle. By default 300.
        type: int
      shiftready_skip:
        description: Topics, check ids or globs to leave out. They are reported as skipped.
        type: list
        elements: str
        default: []
      shiftready_fail_on:
        description: The mildest status that stops the play. Unless it is V(never), so does a run in which no check passed.
        type: str
        choices: [fail, warn, unknown, never]
        default: fail
      shiftready_report_dir:
        description: Where to write the report. A relative path starts where the command was run.
        type: str
        default: shiftready-report
      shiftready_evidence:
        description: A saved C(evidence.json) to judge instead. No host is contacted and nothing is started.
        type: str
        default: ""
      shiftready_anonymize:
        description: Also write C(evidence-anonymous.json), which has other host names, domains and addresses.
        type: bool
        default: false
