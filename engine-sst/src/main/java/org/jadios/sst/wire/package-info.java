/** Encodes and decodes the frames and messages of SST's protocol. It knows no sockets. */
@NullMarked
package org.jadios.sst.wire;

import org.jspecify.annotations.NullMarked;
