/** Internal, and outside the compatibility promise: owning a dataset, and replacing an old one without ever losing it. */
@NullMarked
package org.jadios.core.publish;

import org.jspecify.annotations.NullMarked;
