/** Internal, and outside the compatibility promise: what an engine implements, and the descriptions that pass between it and the core. */
@NullMarked
package org.jadios.core.engine;

import org.jspecify.annotations.NullMarked;
