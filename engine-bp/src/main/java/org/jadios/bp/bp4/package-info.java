/**
 * Internal, and outside the compatibility promise: reading BP4 and BP3, which share their indices. Nothing in these
 * formats is aligned or checksummed, and numbers are in the writer's byte order.
 */
@NullMarked
package org.jadios.bp.bp4;

import org.jspecify.annotations.NullMarked;
