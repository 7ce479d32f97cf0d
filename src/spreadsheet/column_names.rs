//! Compares column names, and recognises those that course systems and forms use for a person's
//! details.

/// A kind of personal detail, ordered from the best identifier to the worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum PersonField {
    StudentNumber,
    /// An id internal to one system, which others may not know.
    Id,
    Email,
    Login,
    Name,
    GivenName,
    Surname,
}

/// Space-separated names, as [`letters_and_digits`] normalizes them.
const KNOWN: [(PersonField, &str); 7] = [
    (
        PersonField::StudentNumber,
        "studentid studentnumber studentno idnumber sisuserid sisid orgdefinedid sid emplid \
         matriculationnumber matricnumber matricno rollnumber rollno registrationnumber regno \
         candidatenumber matrikelnummer matrnr idnummer studentnummer numéroétudiant \
         numérodidentification matrícula matricula númerodeid 学号 學號 学籍番号 학번",
    ),
    (PersonField::Id, "id userid uid identifier"),
    (
        PersonField::Email,
        "email emails emailaddress mail studentemail useremail recipientemail emailadresse adressedecourriel \
         courriel correo correoelectrónico direccióndecorreo 邮箱 メールアドレス",
    ),
    (PersonField::Login, "username login loginid sisloginid netid benutzername anmeldename"),
    (
        PersonField::Name,
        "name names fullname student students studentname yourname pupil learner participant \
         displayname vollständigername naam nomcomplet nome élève schüler имя фио 姓名 氏名 名前 이름",
    ),
    (
        PersonField::GivenName,
        "firstname givenname forename recipientfirstname vorname voornaam prénom prenom nombre \
         imię",
    ),
    (
        PersonField::Surname,
        "lastname surname familyname recipientlastname nachname achternaam nom nomdefamille \
         apellido apellidos cognome nazwisko фамилия",
    ),
];

/// Normalizes a column name: lower case, with underscores for spaces.
pub fn column_key(name: &str) -> String {
    name.to_lowercase().split_whitespace().collect::<Vec<_>>().join("_")
}

/// The index of the first header with the same [`column_key`] as `name`.
pub fn header_index(headers: &[String], name: &str) -> Option<usize> {
    let wanted = column_key(name);
    headers.iter().position(|header| column_key(header) == wanted)
}

/// A header in lower case, with only its letters and digits.
pub fn letters_and_digits(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl PersonField {
    /// Whether it is a number, a login or an address, rather than a name.
    pub fn is_code(self) -> bool {
        self < Self::Name
    }

    pub fn of(header: &str) -> Option<Self> {
        let key = letters_and_digits(header);
        KNOWN
            .iter()
            .find(|(_, keys)| keys.split(' ').any(|known| known == key))
            .map(|&(heading, _)| heading)
    }
}

pub fn is_email(cell: &str) -> bool {
    let Some((name, host)) = cell.split_once('@') else { return false };
    !name.is_empty() && host.contains(char::is_alphanumeric) && !cell.contains(char::is_whitespace)
}
