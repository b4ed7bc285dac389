package org.jadios.storage.http;

/** Serves {@code https://}. */
public final class HttpsStorage extends WebStorage {
    @Override
    public String scheme() {
        return "https";
    }
}
