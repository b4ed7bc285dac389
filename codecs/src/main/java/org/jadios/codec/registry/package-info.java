/** Internal, and outside the compatibility promise: how the engines find a codec by its id or name. */
@NullMarked
package org.jadios.codec.registry;

import org.jspecify.annotations.NullMarked;
