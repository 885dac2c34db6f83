# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = """
module: connectivity_results
short_description: Fetch the results of the connectivity test (internal)
extends_documentation_fragment: [shiftready.openshift.internal]
"""
