package org.jadios.s3;

import java.io.IOException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.util.Set;
import org.jadios.AdiosException;
import org.jadios.NotFoundException;
import org.jadios.storage.remote.RefusedException;
import org.jadios.storage.remote.Retries;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Exception;

/**
 * Sends requests with retries, and words their failures. Of a server's error only the status and the code are passed on, since
 * its text can quote the key and the signed headers.
 */
final class S3Requests {
    /** Codes that may pass, although their status does not say so. A copy or a completion can even fail with status 200. */
    private static final Set<String> PASSING =
            Set.of("RequestTimeout", "InternalError", "SlowDown", "ConditionalRequestConflict");

    private static final Set<String> BAD_CREDENTIALS =
            Set.of("InvalidAccessKeyId", "SignatureDoesNotMatch", "ExpiredToken", "InvalidToken");

    private S3Requests() {}

    /** One attempt. It catches the {@link S3Exception}s that are answers to it, such as 404. */
    @FunctionalInterface
    interface Call<T extends @Nullable Object> {
        @Nullable
        T send(S3Client client) throws IOException;
    }

    /** Returns the result of the first attempt that has one. The action, such as {@code "read"}, is for messages. */
    static <T extends @Nullable Object> T send(String action, S3Path path, Call<T> call) {
        return Retries.run(action, path, () -> {
            try {
                return call.send(path.connection().client());
            } catch (S3Exception e) {
                String answer =
                        "the server answers HTTP " + e.statusCode() + (codeOf(e).isEmpty() ? "" : ", " + codeOf(e));
                if (Retries.mayPass(e.statusCode()) || PASSING.contains(codeOf(e))) {
                    throw new IOException(answer);
                }
                throw refusal("Cannot %s %s: ".formatted(action, path), answer, e);
            } catch (SdkClientException e) {
                throw new IOException(passingReason("Cannot %s %s: ".formatted(action, path), e));
            }
        });
    }

    static String codeOf(S3Exception failure) {
        AwsErrorDetails details = failure.awsErrorDetails();
        String code = details == null ? null : details.errorCode();
        return code != null && code.matches("[A-Z][a-z][A-Za-z]{1,60}") ? code : "";
    }

    /** Returns whether a failure says that the bucket has no such key. */
    static boolean isMissingKey(S3Exception failure) {
        return failure.statusCode() == 404 && !codeOf(failure).equals("NoSuchBucket");
    }

    private static AdiosException refusal(String what, String answer, S3Exception failure) {
        if (codeOf(failure).equals("NoSuchBucket")) {
            return new NotFoundException(what + "there is no such bucket");
        }
        if (BAD_CREDENTIALS.contains(codeOf(failure))) {
            return new AdiosException(what + answer + ": check the credentials");
        }
        return failure.statusCode() == 403
                ? new RefusedException(what + answer + ": check the credentials and their permissions")
                : new AdiosException(what + answer);
    }

    /** Returns why a request got no answer, or throws if another attempt cannot help. */
    private static String passingReason(String what, SdkClientException failure) {
        if (String.valueOf(failure.getMessage()).startsWith("Unable to load credentials")) {
            throw new AdiosException(
                    what + "there are no credentials. Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or"
                            + " AWS_PROFILE. A public bucket can be read by its https:// address");
        }
        Throwable last = failure;
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof UnknownHostException || cause instanceof CertificateException) {
                throw new AdiosException(what + cause + ". Check AWS_ENDPOINT_URL and AWS_REGION");
            }
            if (cause instanceof ConnectException) {
                return String.valueOf(cause.getMessage());
            }
            last = cause;
        }
        return "the request broke off (" + last.getClass().getSimpleName() + ")";
    }
}
