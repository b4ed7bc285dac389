/** Ranks that are MPI processes. Start at {@link org.jadios.mpi.Mpi}. */
@NullMarked
package org.jadios.mpi;

import org.jspecify.annotations.NullMarked;
