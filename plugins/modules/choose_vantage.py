# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = """
module: choose_vantage
short_description: Choose the host from which to query the cluster (internal)
extends_documentation_fragment: [shiftready.openshift.internal]
"""
