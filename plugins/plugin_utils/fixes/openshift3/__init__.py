"""Fixes for a site that openshift-ansible is to install."""
