# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = """
module: finish_evidence
short_description: Write and evaluate the evidence of a job (internal)
extends_documentation_fragment: [shiftready.openshift.internal]
"""
