/** Measures jadios on an S3 server that is made to look distant, beside the AWS SDK. */
@NullMarked
package org.jadios.benchmarks.remote;

import org.jspecify.annotations.NullMarked;
