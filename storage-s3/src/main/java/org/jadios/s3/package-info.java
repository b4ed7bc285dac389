/** Amazon S3 and the servers that imitate it, through the AWS SDK. */
@NullMarked
package org.jadios.s3;

import org.jspecify.annotations.NullMarked;
