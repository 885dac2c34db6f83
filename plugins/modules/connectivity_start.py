# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = """
module: connectivity_start
short_description: Start the connectivity test on a host (internal)
extends_documentation_fragment: [shiftready.openshift.internal]
"""
