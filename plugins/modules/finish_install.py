# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = """
module: finish_install
short_description: Write the evidence of all phases of an install (internal)
extends_documentation_fragment: [shiftready.openshift.internal]
"""
