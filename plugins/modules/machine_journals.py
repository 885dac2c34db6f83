# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = """
module: machine_journals
short_description: Read the journals of a 4.x machine (internal)
extends_documentation_fragment: [shiftready.openshift.internal]
"""
