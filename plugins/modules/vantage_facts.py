# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = """
module: vantage_facts
short_description: Read files and check the network from the vantage host (internal)
extends_documentation_fragment: [shiftready.openshift.internal]
"""
