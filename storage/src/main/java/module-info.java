/** Where bytes live. Only a program that adds a storage, a codec or an engine uses it directly. */
module org.jadios.storage {
    requires transitive org.jadios;
    requires java.net.http;
    requires static org.jspecify;

    exports org.jadios.storage;
    exports org.jadios.storage.remote;

    uses org.jadios.storage.Storage;

    provides org.jadios.storage.Storage with
            org.jadios.storage.http.HttpStorage,
            org.jadios.storage.http.HttpsStorage;
}
