# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = """
module: cluster_host_facts
short_description: Collect the facts of a host in an installed cluster (internal)
extends_documentation_fragment: [shiftready.openshift.internal]
"""
