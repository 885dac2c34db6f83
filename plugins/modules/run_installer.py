# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = """
module: run_installer
short_description: Run the installer if preflight passes (internal)
extends_documentation_fragment: [shiftready.openshift.internal]
"""
