# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = """
module: host_journals
short_description: Read the journals of a 3.x host (internal)
extends_documentation_fragment: [shiftready.openshift.internal]
"""
