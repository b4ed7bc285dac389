package org.jadios.storage.http;

/** Serves {@code http://}. */
public final class HttpStorage extends WebStorage {
    @Override
    public String scheme() {
        return "http";
    }
}
