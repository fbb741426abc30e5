package secret

import (
	"strings"
	"testing"
)

// Made-up secrets are put together here, so that scanners do not take this file for a leak.
const random = "Zq3vT8" + "mK1xW7pL4nB9cR2dY6hF0sJ5gA"

func TestMaskTakesSecrets(t *testing.T) {
	// The secret stands between « and ».
	for _, text := range []string{
		"«sk-ant-api03-" + random + "»",
		"key is «sk-" + random + "», keep it",
		`{"text":"first\n«ghp_` + random + `»\n"}`,
		"«AKIA" + "Q3VT8MK1XW7PL4NB» «hf_" + strings.Repeat("aBcDeFg", 5) + "»",
		"«eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0." + random + "» expired",
		"ya29.«" + random + "»",
		"https://hooks.slack.com/services/T0000/B0000/«" + random + "»",
		`curl -H "Authorization: Bearer «` + random + `»" host`,
		"Authorization: Basic «dXNlcjpodW50ZXIy»",
		"curl -s -u admin:«hunter» host",
		"postgres://app:«p@ss»@db.example:5432/main",
		"redis://:«abc»@cache",
		"https://«" + random + "»@example.com/repo.git",
		"https://example.com/v1?key=«" + random + "»&page=2",
		"https://example.com/login?user=a&password=«swordfish»&next=1",
		"export DB_PASSWORD=«swordfish»; run",
		"AWS_SECRET_ACCESS_KEY=«" + random + "/+x»",
		"STRIPE_KEY='«" + random + "»'",
		"db:\n  password: «swordfish»\n  port: 5432",
		`{"password": "«correct horse»", "user": "a"}`,
		`{\"apiKey\":\"«` + random + `»\"}`,
		`password := "«hunter2»"`,
		"the password: «Tr0ub4dor!» works",
		"mysql -u root -p«S3cr3tPass» db; sshpass -p «hunter2» ssh host; mkdir -p builds",
		"os.environ['SERVICE_API_KEY'] = '«" + random + "»'",
		"CREATE USER a WITH PASSWORD '«hunter2»'; a<b c<password>«swordfish»</password>",
		"docker login -u me -p «hunter2» host",
		"login --password «hunter2» --token «" + random + "»",
		"-----BEGIN RSA PRIVATE KEY-----«\n" + random + random + "\n" + random + "==\n»-----END RSA PRIVATE KEY-----",
	} {
		plain := strings.NewReplacer("«", "", "»", "").Replace(text)
		var want strings.Builder
		for i, part := range strings.FieldsFunc("."+text, func(r rune) bool { return r == '«' || r == '»' }) {
			want.WriteString([]string{part, mark}[i%2])
		}
		if got := Mask(plain); got != want.String()[1:] {
			t.Errorf("Mask(%q)\n got %q\nwant %q", plain, got, want.String()[1:])
		} else if again := Mask(got); again != got {
			t.Errorf("masking %q again gives %q", got, again)
		}
	}
}

func TestMaskLeavesCodeAndProse(t *testing.T) {
	for _, text := range []string{
		"pip install sk-learn-extras-for-everyone; task-runner-configuration-v2",
		"npm_config_user_agent hf_llama3_8b_instruct_config",
		"commit 3b04012291a0ef0cc9c28bef9d8991798ef81189, id 019dbc03-79ee-7ee0-b40b-26920c74c524",
		"token = get_token(user)\nmax_tokens=4096\ntoken: identifier",
		"api_key = os.environ['OPENAI_API_KEY']",
		"def connect(user: str, password: str, token: Optional[str] = None):",
		"connect(password=password, secret=config.oauth2.clientSecret)",
		"Password: cfg.Password,\nPassword string\nif password == other {",
		`password = input("Password: ")`,
		`print("Password: ", value, "done")`,
		"API_KEY=$OPENAI_API_KEY PASSWORD=${DB_PASSWORD} TOKEN=<your-token> PASSWORD=****",
		"PWD=/home/user/project OLDPWD=/tmp FAIL_TO_PASS=test_a",
		"cache_key = 'a1b2c3d4e5f6a7b8'",
		"https://example.com:8443/a@b ssh://git@example.com/x https://user:${TOKEN}@example.com",
		"Use a Bearer authentication header. Pass --password followed by a word.",
		"docker run -u 1000:1000 image",
		`if strings.HasPrefix(pem, "-----BEGIN PRIVATE KEY-----") {`,
	} {
		if got := Mask(text); got != text {
			t.Errorf("Mask(%q) = %q", text, got)
		}
	}
}

func TestMaskFindsATokenAtAnyOffset(t *testing.T) {
	const id = "AKIA" + "Q3VT8MK1XW7PL4NB"
	for offset := range 3 * minToken {
		before := strings.Repeat("ab cde fghijklmnopqrstuvwxyz ", 3)[:offset] + " "
		if got := Mask(before + id); got != before+mark {
			t.Errorf("offset %d: %q", offset, got)
		}
	}
}

func FuzzMask(f *testing.F) {
	f.Add(`password="a b" curl -u x:y://u:p@h Bearer ` + random)
	f.Add("-----BEGIN PRIVATE KEY-----\ntoken: Basic \\'")
	f.Fuzz(func(t *testing.T, text string) {
		const key = "ghp_" + random
		if got := Mask(text + "\n" + key + "\n" + text); strings.Contains(got, "\n"+key+"\n") {
			t.Errorf("the key survives in %q", got)
		}
	})
}

func BenchmarkMask(b *testing.B) {
	text := strings.Repeat("func (s *Server) handle(w http.ResponseWriter, r *http.Request) {\n\tname := r.URL.Query().Get(\"name\")\n"+
		"// See https://example.com/docs/read-only-mode for the reason.\n{\"status\": \"ok\", \"items\": 12}\n", 1000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Mask(text)
	}
}
