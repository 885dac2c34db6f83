# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = """
module: check_time
short_description: Check a host's clock and its time sources
version_added: 0.2.0
description:
  - Compares the host's clock with its NTP servers and with the controller's, allowing for the time that this takes.
  - Asks chronyd or ntpd whether it is in sync.
extends_documentation_fragment: [shiftready.openshift.options.check_time]
options:
  ntp_servers:
    description: Names or addresses to query. By default those in the configuration of chronyd or ntpd.
    type: list
    elements: str
    default: []
  max_skew:
    description: A difference of this many seconds fails. By default 240, with a warning from 1 or 5 seconds.
    type: float
"""

EXAMPLES = """
- name: The clock is right to within half a minute
  shiftready.openshift.check_time:
    max_skew: 30
"""

RETURN = """
findings:
  description: Worst first, each with C(id), C(status), C(hosts), C(message), C(evidence), C(fix) and C(caused_by).
  returned: unless an option is wrong
  type: list
  elements: dict
"""
