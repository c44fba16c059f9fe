package hdfs

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/user"
	"strings"
	"time"

	gohdfs "github.com/colinmarc/hdfs/v2"
	krb "github.com/jcmturner/gokrb5/v8/client"
	krbconfig "github.com/jcmturner/gokrb5/v8/config"
	"github.com/jcmturner/gokrb5/v8/credentials"

	"unskew/internal/hadoop/conf"
)

// logIn tells the client who we are: a name on a cluster without security; else the
// holder of a task's delegation token, or of a Kerberos ticket. It returns the token, if it is that.
func logIn(options *gohdfs.ClientOptions, c config, host string) (token *gohdfs.Token, err error) {
	switch tokenFile := os.Getenv(tokenVariable); {
	case options.KerberosClient == nil:
		options.User, err = UserName(c.Config)
	case tokenFile != "":
		if token, err = tokenFor(tokenFile, host); err == nil {
			options.KerberosClient, options.User = nil, ownerOf(token)
		}
	default:
		if options.KerberosClient, err = kerberosClient(); err != nil {
			err = fmt.Errorf("the cluster needs a Kerberos ticket: %s; run kinit, with KRB5CCNAME set to FILE:<path> if its cache is no file", err.Error())
		}
	}
	return token, err
}

const tokenVariable = "HADOOP_TOKEN_FILE_LOCATION"

// UserName returns the name by which the cluster knows the user. Under Kerberos that comes from
// the token or ticket, if there is one. Else it prefers the job's owner to the system's user,
// which in a task is the NodeManager's.
func UserName(settings conf.Config) (string, error) {
	if IsSecure(settings) {
		if principal := heldPrincipal(); principal != "" {
			return shortName(principal, settings.Trimmed("hadoop.security.auth_to_local"), defaultRealm()), nil
		}
	}
	if name := cmp.Or(os.Getenv("HADOOP_USER_NAME"), settings.Trimmed("mapreduce.job.user.name")); name != "" {
		return name, nil
	}
	current, err := user.Current()
	if err != nil {
		return "", fmt.Errorf("cannot tell the user's name (%s); set HADOOP_USER_NAME", err.Error())
	}
	return current.Username, nil
}

// IsSecure reports whether a cluster uses Kerberos.
func IsSecure(settings conf.Config) bool {
	return strings.EqualFold(settings.Trimmed("hadoop.security.authentication"), "kerberos")
}

// heldPrincipal returns whom logIn would log in, or "" if it would fail.
func heldPrincipal() string {
	if file := os.Getenv(tokenVariable); file != "" {
		if tokens, _ := loadTokens(file); len(tokens) > 0 {
			return ownerOf(tokens[0])
		}
	} else if tickets, err := loadTickets(ticketCache()); err == nil {
		return tickets.GetClientPrincipalName().PrincipalNameString() + "@" + tickets.GetClientRealm()
	}
	return ""
}

func defaultRealm() string {
	if settings, err := kerberosSettings(); err == nil {
		return settings.LibDefaults.DefaultRealm
	}
	return ""
}

func kerberosSettings() (*krbconfig.Config, error) {
	settings, err := krbconfig.Load(cmp.Or(os.Getenv("KRB5_CONFIG"), "/etc/krb5.conf"))
	if _, harmless := errors.AsType[krbconfig.UnsupportedDirective](err); harmless {
		err = nil
	}
	return settings, err
}

func ticketCache() string {
	return strings.TrimPrefix(cmp.Or(os.Getenv("KRB5CCNAME"), fmt.Sprintf("/tmp/krb5cc_%d", os.Getuid())), "FILE:")
}

func kerberosClient() (*krb.Client, error) {
	settings, err := kerberosSettings()
	if err != nil {
		return nil, err
	}
	tickets, err := loadTickets(ticketCache())
	if err != nil {
		return nil, err
	}
	return krb.NewFromCCache(tickets, settings)
}

// loadTickets reads a cache that holds a ticket still in force.
func loadTickets(file string) (tickets *credentials.CCache, err error) {
	defer func() {
		if recover() != nil { // The parser runs off the end of a short file.
			err = fmt.Errorf("%s is not a whole ticket cache", file)
		}
	}()
	if tickets, err = credentials.LoadCCache(file); err != nil {
		return nil, err
	}
	for _, ticket := range tickets.GetEntries() {
		if time.Now().Before(ticket.EndTime) {
			return tickets, nil
		}
	}
	return nil, fmt.Errorf("those in %s have expired", file)
}
