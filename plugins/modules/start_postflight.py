# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = """
module: start_postflight
short_description: Read the variables for a postflight (internal)
extends_documentation_fragment: [shiftready.openshift.internal]
"""
