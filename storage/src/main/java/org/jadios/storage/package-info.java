/** Internal, and outside the compatibility promise: where bytes live, and the buffers and threads that move them. */
@NullMarked
package org.jadios.storage;

import org.jspecify.annotations.NullMarked;
