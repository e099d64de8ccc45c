//! Answers that are kept under small numbers, such as atoms. Nothing is kept under a negative one.

use std::cell::RefCell;

use crate::Result;

pub(super) struct Memo<T>(RefCell<Vec<Option<T>>>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Memo(RefCell::default())
    }
}

impl<T: Clone> Memo<T> {
    #[inline]
    pub fn get(&self, number: i32) -> Option<T> {
        self.0.borrow().get(number as usize)?.clone()
    }

    pub fn keep(&self, number: i32, answer: T) {
        let Ok(number) = usize::try_from(number) else { return };
        let mut answers = self.0.borrow_mut();
        if answers.len() <= number {
            answers.resize(number + 1, None);
        }
        answers[number] = Some(answer);
    }

    #[inline]
    pub fn get_or_find(&self, number: i32, find: impl FnOnce() -> Result<T>) -> Result<T> {
        match self.get(number) {
            Some(answer) => Ok(answer),
            None => self.find_and_keep(number, find),
        }
    }

    #[cold]
    fn find_and_keep(&self, number: i32, find: impl FnOnce() -> Result<T>) -> Result<T> {
        let answer = find()?;
        self.keep(number, answer.clone());
        Ok(answer)
    }
}
