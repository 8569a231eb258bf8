package hookctl

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/hookrail/hookrail/internal/hookctl/stage"
	"github.com/hookrail/hookrail/internal/rules/permit"
	"github.com/hookrail/hookrail/internal/setup/catalog"
	"github.com/hookrail/hookrail/internal/setup/settings"
	"github.com/hookrail/hookrail/pkg/hook"
	"github.com/hookrail/hookrail/pkg/utils"
)

// worlds judges the actions of a trace, each in the world that it states.
type worlds struct {
	app   *App
	chain catalog.Chain
	temp  string // holds the copies of the project
	built map[string]*world
}

// world is where an action is judged, and the hooks as they would be there.
type world struct {
	dir   string
	env   utils.Env
	chain catalog.Chain
}

func (w *worlds) judge(ctx context.Context, action permit.Action) (catalog.Opinion, error) {
	key := fmt.Sprintf("%q", action.World)
	if w.built[key] == nil {
		built, err := w.build(ctx, action.World)
		if err != nil {
			return catalog.Opinion{}, fmt.Errorf("building its world: %w", err)
		}
		w.built[key] = built
	}
	tool, input := action.Call()
	event, err := hook.NewToolEvent(tool, input, w.built[key].dir, w.built[key].env)
	return catalog.Strictest(w.built[key].chain.Opinions(ctx, event)), err
}

func (w *worlds) build(ctx context.Context, stated *permit.World) (built *world, err error) {
	a, place := w.app, w.app.place()
	if stated == nil {
		return &world{a.Dir, place.Env, w.chain}, nil
	}
	if w.temp == "" {
		if w.temp, err = os.MkdirTemp(a.Env.TempDir(), "hookctl-check-"); err != nil {
			return nil, err
		}
	}
	source := utils.Resolve(a.Dir)
	if a.projectFinder()(a.Dir) != "" {
		source = utils.Resolve(utils.RepoRoot(a.Dir))
	}
	root := filepath.Join(utils.Resolve(w.temp), fmt.Sprint(len(w.built)), filepath.Base(source))
	inCopy := func(dir string) string {
		if below, err := filepath.Rel(source, utils.Resolve(dir)); err == nil && filepath.IsLocal(below) {
			return filepath.Join(root, below)
		}
		return root
	}
	if err := stage.Build(ctx, a.Env, stage.Plan{Source: source, Root: root, Dir: inCopy(a.Dir), World: *stated}); err != nil {
		return nil, err
	}
	copied := settings.InProject(inCopy(place.Project), a.Env)
	built = &world{inCopy(a.Dir), copied.Env, slices.Clone(w.chain)}
	for i, l := range w.chain {
		// The copy has the project's own policy file, with the trust that the user has given that.
		if f := l.In(place).Project; f != nil {
			built.chain[i].Hook = l.Hook.With(l.Hook.Moved(f, inCopy(f.Root)))
		}
	}
	return built, nil
}

func (w *worlds) remove() {
	if w.temp != "" {
		_ = os.RemoveAll(w.temp) // at worst a folder stays in the temp folder
	}
}
