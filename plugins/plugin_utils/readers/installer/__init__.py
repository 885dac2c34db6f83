"""What openshift-install reads and writes."""
