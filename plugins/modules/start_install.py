# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = """
module: start_install
short_description: Read the variables and files for an install (internal)
extends_documentation_fragment: [shiftready.openshift.internal]
"""
