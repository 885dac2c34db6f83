---
# For a tarball from: ansible-galaxy collection build --output-path dist
# The path starts in the directory where you run: ansible-galaxy collection install -r requirements.yml
collections:
  - name: dist/shiftready-openshift-0.3.0.tar.gz
    type: file
