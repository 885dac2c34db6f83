# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = """
module: list_machines
short_description: List the 4.x machines to log in to (internal)
extends_documentation_fragment: [shiftready.openshift.internal]
"""
