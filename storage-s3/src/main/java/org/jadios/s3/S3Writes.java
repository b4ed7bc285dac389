package org.jadios.s3;

import java.util.ArrayList;
import java.util.List;
import org.jadios.storage.Upload;
import org.jadios.storage.remote.RefusedException;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.model.ListMultipartUploadsResponse;
import software.amazon.awssdk.services.s3.model.MultipartUpload;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** The requests that remove objects and unfinished uploads. */
final class S3Writes {
    private S3Writes() {}

    static void delete(S3Path file) {
        S3Requests.send(
                "delete",
                file,
                client -> client.deleteObject(
                        request -> request.bucket(file.bucket()).key(file.key())));
    }

    static void abort(S3Path file, String uploadId) {
        S3Requests.send("discard the upload of", file, client -> {
            try {
                client.abortMultipartUpload(
                        request -> request.bucket(file.bucket()).key(file.key()).uploadId(uploadId));
            } catch (S3Exception e) {
                if (!S3Requests.isMissingKey(e)) {
                    throw e;
                }
            }
            return true;
        });
    }

    private record Unfinished(S3Path path, String uploadId) implements Upload.Unfinished {
        @Override
        public void discard() {
            abort(path, uploadId);
        }
    }

    /** Warns and finds none if the user may not list uploads, which is a permission of its own. */
    static List<Upload.Unfinished> unfinishedUploads(S3Path path) {
        List<Upload.Unfinished> found = new ArrayList<>();
        try {
            ListMultipartUploadsResponse page = null;
            do {
                page = uploadsAfter(path, page);
                for (MultipartUpload upload : page.uploads()) {
                    if (upload.key().equals(path.key()) || upload.key().startsWith(path.prefix())) {
                        found.add(new Unfinished(
                                new S3Path(path.storage(), path.connection(), path.bucket(), upload.key()),
                                upload.uploadId()));
                    }
                }
            } while (Boolean.TRUE.equals(page.isTruncated()) && !page.uploads().isEmpty());
        } catch (RefusedException e) {
            System.getLogger("org.jadios").log(System.Logger.Level.WARNING, e.getMessage());
        }
        return found;
    }

    private static ListMultipartUploadsResponse uploadsAfter(
            S3Path path, @Nullable ListMultipartUploadsResponse earlier) {
        return S3Requests.send(
                "list the unfinished uploads of",
                path,
                client -> client.listMultipartUploads(request -> request.bucket(path.bucket())
                        .prefix(path.key())
                        .keyMarker(earlier == null ? null : earlier.nextKeyMarker())
                        .uploadIdMarker(earlier == null ? null : earlier.nextUploadIdMarker())));
    }
}
