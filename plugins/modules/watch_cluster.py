# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = """
module: watch_cluster
short_description: Query an installed cluster (internal)
extends_documentation_fragment: [shiftready.openshift.internal]
"""
