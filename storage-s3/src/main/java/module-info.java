/** Serves {@code s3://}. It is found as a service, and exports nothing. */
module org.jadios.s3 {
    requires org.jadios.storage;
    // The SDK has only automatic modules, which cannot ask for this one themselves.
    requires org.slf4j;
    requires software.amazon.awssdk.auth;
    requires software.amazon.awssdk.awscore;
    requires software.amazon.awssdk.core;
    requires software.amazon.awssdk.http;
    requires software.amazon.awssdk.http.apache5;
    requires software.amazon.awssdk.regions;
    requires software.amazon.awssdk.services.s3;
    requires static org.jspecify;

    provides org.jadios.storage.Storage with
            org.jadios.s3.S3Storage;
}
