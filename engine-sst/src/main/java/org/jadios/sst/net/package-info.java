/** What SST's writers and readers share: the parameters, the contact file, and TCP connections. */
@NullMarked
package org.jadios.sst.net;

import org.jspecify.annotations.NullMarked;
