/** Storage in S3, or in a store that speaks its protocol. Only this package knows the AWS SDK. */
package io.secchi.catalog.storage.s3;
