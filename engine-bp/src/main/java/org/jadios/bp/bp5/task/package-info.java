/** Internal, and outside the compatibility promise: a BP5 step that independent tasks write, and a driver commits. */
@NullMarked
package org.jadios.bp.bp5.task;

import org.jspecify.annotations.NullMarked;
