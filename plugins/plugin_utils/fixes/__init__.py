"""The files in fixes/. They follow from the site and from which checks failed, never from the words of a finding."""
