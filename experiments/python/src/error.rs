//! A job's errors as the package's exceptions.

use parlor_formats::Cause;
use parlor_jobs::Error;
use pyo3::exceptions::{PyFileNotFoundError, PyKeyboardInterrupt};
use pyo3::{PyErr, import_exception};

import_exception!(parlor._errors, ParlorError);
import_exception!(parlor._errors, RequestError);
import_exception!(parlor._errors, InputError);
import_exception!(parlor._errors, OutputError);

pub fn raise(error: Error) -> PyErr {
    let message = error.to_string();
    match error {
        Error::Request(_) => RequestError::new_err(message),
        Error::Input(it) if matches!(it.cause, Cause::NotFound) => {
            PyFileNotFoundError::new_err(message)
        }
        Error::Input(_) | Error::Stored(_) => InputError::new_err(message),
        Error::Write { .. } | Error::Output(_) => OutputError::new_err(message),
        Error::Failed(_) => ParlorError::new_err(message),
        Error::Cancelled => PyKeyboardInterrupt::new_err(message),
    }
}

pub fn refuse(cause: impl std::fmt::Display) -> PyErr {
    raise(Error::request(cause))
}
