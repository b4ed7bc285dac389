/** The SST engine, which streams BP5's records and array data between running jobs over TCP. */
@NullMarked
package org.jadios.sst;

import org.jspecify.annotations.NullMarked;
