---
shiftready_installer_command: []
shiftready_installer_environment: {}
shiftready_logs: []
shiftready_skip: []
shiftready_fail_on: fail
shiftready_report_dir: shiftready-report
shiftready_evidence: ""
shiftready_anonymize: false
