---
- name: Verify the healthy site
  hosts: localhost
  gather_facts: false
  vars:
    scenario_report: "{{ lookup('ansible.builtin.file', scenario_work ~ '/report/report.json') | from_json }}"
  tasks:
    - name: Preflight checked the files, and the installer ran
      ansible.builtin.assert:
        that:
          - scenario_report | shiftready.openshift.select_findings(status=['fail', 'warn']) == []
          - scenario_report | shiftready.openshift.select_findings('[].status', id='dns.entrance') == ['pass']
          - scenario_report | shiftready.openshift.select_findings('[].status', id='lb.control_plane_pool') == ['pass']
          - (scenario_work ~ '/install/bootstrap.ign') is file

- name: Verify that a faulty site gets no Ignition files
  hosts: localhost
  gather_facts: false
  vars:
    shiftready_offline: true
    shiftready_report_dir: "{{ scenario_work }}/faulty-report"
    ignition_configs_installer: "{{ playbook_dir }}/openshift-install"
    ignition_configs_site_dir: "{{ scenario_work }}/faulty-site"
    ignition_configs_dir: "{{ scenario_work }}/faulty-install"
  tasks:
    - name: Copy the site, without the DNS record api-int
      ansible.builtin.shell:
        cmd: >-
          mkdir -p {{ ignition_configs_site_dir | quote }} &&
          for file in *; do grep -v '^api-int ' "$file" >{{ ignition_configs_site_dir | quote }}/"$file"; done
        chdir: "{{ playbook_dir }}/site"
      changed_when: true

    - name: Run the role, which must fail
      block:
        - name: Run the role
          ansible.builtin.include_role:
            name: "{{ lookup('ansible.builtin.env', 'MOLECULE_PROJECT_DIRECTORY') }}"
      rescue:
        - name: Read the report
          ansible.builtin.set_fact:
            scenario_faulty: "{{ lookup('ansible.builtin.file', shiftready_report_dir ~ '/report.json') | from_json }}"

    - name: Preflight stopped the role before its first task
      ansible.builtin.assert:
        that:
          - ignition_configs_dir is not exists
          - scenario_faulty | shiftready.openshift.select_findings('[].id', status='fail') == ['dns.entrance']
