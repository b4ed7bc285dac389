/** The reading side of SST, which receives each step's metadata and asks for the bytes that it needs. */
@NullMarked
package org.jadios.sst.read;

import org.jspecify.annotations.NullMarked;
