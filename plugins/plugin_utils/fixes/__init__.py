"""The files in fixes/. They depend on the site and on which checks failed, never on the wording of a finding."""
