# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = """
module: report
short_description: Print and write the report (internal)
extends_documentation_fragment: [shiftready.openshift.internal]
"""
