---
argument_specs:
  main:
    short_description: Name the cause of a failed OpenShift or OKD install
    description:
      - Reads logs, pastes and gather bundles, prints the cause and writes C(report.json).
      - Given an inventory or an install directory it looks at the site too, and takes the preflight role's variables.
      - It registers C(shiftready_diagnosis), with C(findings) and C(stage). It fails only if it can read nothing.
    author: Shiftready maintainers
    options:
      shiftready_logs:
        description: Logs, pasted output, gather bundles, or folders of them, on the controller.
        type: raw
        default: []
      shiftready_output:
        description: Text or a registered result to read too. In a C(rescue) block, by default that of the failed task.
        type: raw
      shiftready_skip:
        description: Topics, ids or globs to leave out.
        type: list
        elements: str
        default: []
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
