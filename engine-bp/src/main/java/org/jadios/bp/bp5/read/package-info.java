/** Internal, and outside the compatibility promise: the BP5 reader. */
@NullMarked
package org.jadios.bp.bp5.read;

import org.jspecify.annotations.NullMarked;
