---
shiftready_logs: []
shiftready_output: "{{ ansible_failed_result | default('') }}"
shiftready_skip: []
shiftready_report_dir: shiftready-report
shiftready_evidence: ""
shiftready_anonymize: false
