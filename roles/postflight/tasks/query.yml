---
- name: Choose the host from which to query the cluster
  shiftready.openshift.choose_vantage:
    workspace: "{{ __shiftready_run.workspace }}"
  when: not __shiftready_run.replays
  register: __shiftready_chosen

- name: Query the cluster from the controller
  shiftready.openshift.watch_cluster:
    workspace: "{{ __shiftready_run.workspace }}"
  when: __shiftready_chosen.on_controller | default(false)
  register: __shiftready_from_controller
